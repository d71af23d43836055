#include "syncrules.h"

const char *sr_strerror(int status)
{
    switch (status) {
    case SR_OK:
        return "success";
    case SR_EIO:
        return "the file cannot be read";
    case SR_ECORRUPT:
        return "the snapshot is cut short or damaged";
    case SR_EVERSION:
        return "the snapshot has a newer format than version 1, which this library reads";
    case SR_ENOMEM:
        return "out of memory";
    case SR_EFORMAT:
        return "not a syncrules snapshot";
    default:
        return "unknown status";
    }
}
