/* Preloaded into Chromium by the tests: nothing may be sent beyond loopback.
   An attempt is refused, and noted in the file that TEST_ESCAPES names. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static int leaves_loopback(const struct sockaddr *to) {
    if (to && to->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)to)->sin_addr.s_addr) >> 24 != 127;
    if (to && to->sa_family == AF_INET6)
        return !IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)to)->sin6_addr);
    return 0;
}

static int refuse(const char *call) {
    FILE *escapes = call ? fopen(getenv("TEST_ESCAPES"), "a") : NULL;
    if (escapes) {
        fprintf(escapes, "Chromium called %s beyond loopback\n", call);
        fclose(escapes);
    }
    errno = ENETUNREACH;
    return -1;
}

int connect(int fd, __CONST_SOCKADDR_ARG to, socklen_t size) {
    int type = 0;
    socklen_t length = sizeof type;
    if (!leaves_loopback(to.__sockaddr__))
        return ((typeof(&connect))dlsym(RTLD_NEXT, "connect"))(fd, to, size);
    /* Chromium connects a datagram socket, which sends nothing, to learn its own routes. */
    getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &length);
    return refuse(type == SOCK_DGRAM ? NULL : "connect");
}

ssize_t sendto(int fd, const void *data, size_t count, int flags, __CONST_SOCKADDR_ARG to,
               socklen_t size) {
    static typeof(&sendto) real;
    if (leaves_loopback(to.__sockaddr__))
        return refuse("sendto");
    if (!real)
        real = dlsym(RTLD_NEXT, "sendto");
    return real(fd, data, count, flags, to, size);
}
