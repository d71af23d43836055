/* Stands in for libgit2's ways to a server in the static program, which never uses them. Debian has
 * no static GSSAPI, and SSH would bring all of OpenSSL. The definitions are weak, so that a libgit2
 * that is divided differently links its own. */

#define STAND_IN(name, result)            \
    int name(void) __attribute__((weak)); \
    int name(void)                        \
    {                                     \
        return result;                    \
    }

STAND_IN(git_http_auth_negotiate, -1)
STAND_IN(git_smart_subtransport_ssh, -1)
STAND_IN(git_transport_ssh_global_init, 0)
