/* Small rule ConfigMaps, for the tests of the commands that read them. */
#pragma once

/* Shell functions for the start of a script:
 *
 *     cm NS/NAME DATA-KEY RULE [WEIGHT]   prints a labelled ConfigMap as a cluster would, in JSON
 *     manifest ...                        the same as its author wrote it, without a uid
 *     action KEY OPTION...                prints what eval decides for a PUT of that key */
#define MANIFEST_FUNCTIONS                                                       \
    "cm() { echo '{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{'" \
    "'\"namespace\":\"'$(dirname $1)'\",\"name\":\"'$(basename $1)'\",'"         \
    "'\"uid\":\"u-1\",\"resourceVersion\":\"7\",'"                               \
    "'\"labels\":{\"etcd-sync.cpaas.io/enabled\":\"true\"},'"                    \
    "'\"annotations\":{\"etcd-sync.cpaas.io/weight\":\"'${4:-0}'\"}},'"          \
    "'\"data\":{\"'$2'\":\"'\"$3\"'\"}}'; }\n"                                   \
    "manifest() { cm \"$@\" | sed 's/\"uid\":\"u-1\",//'; }\n"                   \
    "action() { key=$1; shift; lines=$(echo $key | syncrules eval \"$@\")\n"     \
    "echo \"$lines\" | head -n 1 | cut -f 1; }\n"
