#include "init.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <net/route.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static struct sockaddr address(in_addr_t value) {
  union {
    struct sockaddr_in internet;
    struct sockaddr any;
  } both = {.internet = {.sin_family = AF_INET, .sin_addr.s_addr = value}};
  return both.any;
}

static bool has_interface(const char *name) {
  return if_nametoindex(name) != 0;
}

/* A fixed address, so that no program with privileges ever parses a packet. */
void start_network(char **inputs) {
  char *prefix = text("%s", input(inputs, "IP"));
  in_addr_t own = inet_addr(strsep(&prefix, "/"));
  in_addr_t mask = htonl(~0U << (32 - atoi(prefix)));

  await(has_interface, "eth0");
  int control = must(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "socket");
  must(ioctl(control, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP}), "lo");
  must(ioctl(control, SIOCSIFADDR, &(struct ifreq){.ifr_name = "eth0", .ifr_addr = address(own)}), "IP");
  must(ioctl(control, SIOCSIFNETMASK, &(struct ifreq){.ifr_name = "eth0", .ifr_netmask = address(mask)}), "IP");
  must(ioctl(control, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "eth0", .ifr_flags = IFF_UP}), "eth0");

  const char *gateway = input(inputs, "GATEWAY");
  if (gateway) {
    struct rtentry route = {.rt_dst = address(INADDR_ANY),
                            .rt_genmask = address(INADDR_ANY),
                            .rt_gateway = address(inet_addr(gateway)),
                            .rt_flags = RTF_UP | RTF_GATEWAY};
    must(ioctl(control, SIOCADDRT, &route), "GATEWAY");
  }
  close(control);

  const char *dns = input(inputs, "DNS");
  if (dns) write_file("/run/resolv.conf", text("nameserver %s\n", dns));
  must(sethostname("appliance", strlen("appliance")), "the host's name");
}
