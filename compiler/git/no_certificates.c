/* Where libgit2 is built with Mbed TLS, as in Debian, its start-up parses all of the system's root
 * certificates. That takes longer than reading a chart, and no option turns it off. We never
 * connect to anything, so this stands in for the shared library's function, and trusts no
 * certificate. It is weak, so that a static link can take the library's own. */

int mbedtls_x509_crt_parse_file(void *chain, const char *path) __attribute__((weak));

int mbedtls_x509_crt_parse_file(void *chain, const char *path)
{
    (void)chain, (void)path;
    return 0;
}
