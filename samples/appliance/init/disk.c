#include "init.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/dm-ioctl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static char found[64];

static bool find_partition(const char *name) {
  glob_t devices;
  if (glob("/sys/class/block/*/uevent", 0, NULL, &devices) != 0) return false;
  const char *line = text("\nPARTNAME=%s\n", name);
  int matches = 0;
  for (size_t i = 0; i < devices.gl_pathc; i++) {
    const char *facts = read_file(devices.gl_pathv[i]);
    const char *device = strstr(facts, "DEVNAME=");
    if (device && strstr(facts, line)) matches += sscanf(device, "DEVNAME=%63s", found);
  }
  globfree(&devices);
  if (matches > 1) fail("several partitions are called %s: attach one such disk", name);
  return matches == 1 && access(text("/dev/%s", found), F_OK) == 0;
}

/* The device of the GPT partition with this name. */
const char *partition(const char *name) {
  await(find_partition, name);
  return text("/dev/%s", found);
}

struct request {
  struct dm_ioctl header;
  struct dm_target_spec target;
  char table[512];
};

static void ask_mapper(unsigned long command, struct request request) {
  request.header.version[0] = DM_VERSION_MAJOR;
  request.header.data_size = sizeof request;
  request.header.data_start = offsetof(struct request, target);
  request.header.flags = DM_READONLY_FLAG;
  strcpy(request.header.name, "root");
  int control = must(open("/dev/mapper/control", O_RDWR | O_CLOEXEC), "/dev/mapper/control");
  must(ioctl(control, command, &request), "dm-verity");
  close(control);
}

/* dm-verity checks a block when it is read. Reading all now finds damage at boot, and not in the midst of a request. */
static void read_through(const char *device) {
  static char buffer[1 << 20];
  int file = must(open(device, O_RDONLY | O_CLOEXEC), device);
  while (must(read(file, buffer, sizeof buffer), "the root is not the one that this image was built with") > 0) {}
  close(file);
}

/* The parameters are "BLOCKS ROOT_HASH". The hash tree follows the data, with no superblock, which the hash would not cover. */
const char *open_verity(const char *device, const char *parameters) {
  unsigned long blocks;
  char hash[65];
  if (sscanf(parameters, "%lu %64s", &blocks, hash) != 2) fail("the root's hash is missing");

  struct request load = {.header.target_count = 1, .target = {.length = blocks * 8, .target_type = "verity"}};
  snprintf(load.table, sizeof load.table, "1 %s %s 4096 4096 %lu %lu sha256 %s - 1 panic_on_corruption", device, device,
           blocks, blocks, hash);
  ask_mapper(DM_DEV_CREATE, (struct request){0});
  ask_mapper(DM_TABLE_LOAD, load);
  /* Without DM_SUSPEND_FLAG, this resumes. */
  ask_mapper(DM_DEV_SUSPEND, (struct request){0});
  read_through("/dev/dm-0");
  return "/dev/dm-0";
}
