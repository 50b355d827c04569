/* The only process that is ever root. Once Java runs, it listens to nothing but the power button. */
#include "init.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <linux/input.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_CODE (MS_NOEXEC | MS_NOSUID | MS_NODEV)
#define GRACE_MILLIS (60 * 1000)

static void mount_at(const char *place, const char *source, const char *type, unsigned long flags, const char *options) {
  must(mount(source, place, type, flags, options), place);
}

static void mount_kernel_files(void) {
  mount_at("/dev", "dev", "devtmpfs", MS_NOEXEC | MS_NOSUID, NULL);
  mount_at("/proc", "proc", "proc", NO_CODE, "hidepid=invisible");
  mount_at("/sys", "sys", "sysfs", NO_CODE, NULL);
  mount_at("/sys/kernel/security", "security", "securityfs", NO_CODE, NULL);
}

/* Verifiers would reject this boot by its PCRs 9 and 12. Stopping says why, and keeps the data from it. */
static void check_command_line(void) {
  const char *actual = read_file("/proc/cmdline");
  if (strcmp(actual, text("%s\n", read_file("/cmdline"))) != 0) fail("the command line is not the image's: %s", actual);
}

static void load_modules(void) {
  char *names = read_file("/modules/order");
  for (char *name; (name = strsep(&names, "\n")) && *name;) {
    int file = must(open(text("/modules/%s.ko", name), O_RDONLY | O_CLOEXEC), name);
    /* ENODEV is a driver for another hypervisor, and ENOENT one that builds on such a driver. */
    if (syscall(SYS_finit_module, file, "", 0) < 0 && errno != ENODEV && errno != ENOENT) must(-1, name);
    close(file);
  }
}

static void lock_kernel(void) {
  write_file("/proc/sys/kernel/modules_disabled", "1");
  write_file("/proc/sys/kernel/kexec_load_disabled", "1");
  write_file("/proc/sys/kernel/unprivileged_bpf_disabled", "1");
  write_file("/proc/sys/kernel/yama/ptrace_scope", "3");
  write_file("/proc/sys/kernel/sysrq", "0");
  write_file("/proc/sys/user/max_user_namespaces", "0");
  write_file("/sys/kernel/security/ima/policy", read_file("/ima-policy"));
}

static void enter_root(void) {
  const char *root = open_verity(partition("sporf-root"), read_file("/verity"));
  mount_at("/root", root, "erofs", MS_RDONLY | MS_NOSUID | MS_NODEV, NULL);
  mount_at("/root/dev", "/dev", NULL, MS_MOVE, NULL);
  mount_at("/root/proc", "/proc", NULL, MS_MOVE, NULL);
  mount_at("/root/sys", "/sys", NULL, MS_MOVE, NULL);
  must(chdir("/root"), "/root");
  mount_at("/", ".", NULL, MS_MOVE, NULL);
  must(chroot("."), "chroot");
}

static void mount_writable_files(void) {
  mount_at("/run", "run", "tmpfs", NO_CODE, "mode=0755");
  mount_at("/tmp", "tmp", "tmpfs", NO_CODE, text("mode=0700,uid=%d,gid=%d", APP, APP));
  /* Whoever holds the disk could plant a link that turns the application's writes on /proc/self/mem. */
  mount_at("/data", partition("sporf-data"), "ext4", NO_CODE | MS_NOSYMFOLLOW, "errors=remount-ro");
}

static void grant(const char *path, mode_t mode) {
  must(chown(path, 0, APP), path);
  must(chmod(path, mode), path);
}

static void drop_privileges(void) {
  must(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}), "core files");
  must(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){16 << 20, 16 << 20}), "locked memory");
  must(setrlimit(RLIMIT_NOFILE, &(struct rlimit){65536, 65536}), "open files");
  for (int capability = 0; prctl(PR_CAPBSET_READ, capability) >= 0; capability++) {
    must(prctl(PR_CAPBSET_DROP, capability), "capabilities");
  }
  must(setgroups(0, NULL), "groups");
  must(setgid(APP), "group");
  must(setuid(APP), "user");
  must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no new privileges");
}

static pid_t start_java(char **environment) {
  pid_t child = must(fork(), "fork");
  if (child > 0) return child;

  /* The kernel opened the console for reading too. */
  int console = must(open("/dev/console", O_WRONLY | O_NOCTTY | O_CLOEXEC), "/dev/console");
  must(dup2(must(open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"), STDIN_FILENO), "stdin");
  must(dup2(console, STDOUT_FILENO), "stdout");
  must(dup2(console, STDERR_FILENO), "stderr");
  drop_privileges();
  umask(077);
  /* Spring takes settings and static files from its working directory, so that is under dm-verity. */
  must(chdir("/opt/app"), "/opt/app");
  char *command[] = {"/opt/jre/bin/java", "@java.options", "-jar", "/opt/app/app.jar", NULL};
  return must(execve(command[0], command, environment), command[0]);
}

/* Returns true when the power button is pressed, and false when the process has ended. */
static bool await_button(int process) {
  struct pollfd watched[16] = {{process, POLLIN, 0}};
  nfds_t count = 1;
  glob_t devices = {0};
  glob("/dev/input/event*", 0, NULL, &devices);
  for (size_t i = 0; i < devices.gl_pathc && count < sizeof watched / sizeof *watched; i++) {
    watched[count++] = (struct pollfd){open(devices.gl_pathv[i], O_RDONLY | O_CLOEXEC), POLLIN, 0};
  }
  while (must(poll(watched, count, -1), "poll") && !watched[0].revents) {
    for (nfds_t i = 1; i < count; i++) {
      struct input_event event;
      if (!watched[i].revents) continue;
      if (read(watched[i].fd, &event, sizeof event) != sizeof event) watched[i].fd = -1;
      else if (event.type == EV_KEY && event.code == KEY_POWER) return true;
    }
  }
  return false;
}

/* An application that ends by itself is started again by a reboot, so that each run has an IMA list of its own. */
static void supervise(pid_t java) {
  int process = must(syscall(SYS_pidfd_open, java, 0), "pidfd");
  bool pressed = await_button(process);
  kill(java, SIGTERM);
  poll(&(struct pollfd){process, POLLIN, 0}, 1, GRACE_MILLIS);
  kill(-1, SIGKILL);
  while (wait(NULL) > 0) {}
  fputs("appliance: the application has ended\n", stderr);
  sync();
  must(umount("/data"), "/data");
  must(reboot(pressed ? RB_POWER_OFF : RB_AUTOBOOT), "reboot");
}

int main(int count, char **arguments) {
  /* write-disk checks inputs with the parser that will read them. */
  if (count == 3 && strcmp(arguments[1], "--check") == 0) return !parse_inputs(read_file(arguments[2]));
  if (getpid() != 1 || access("/verity", F_OK) != 0) fail("outside its image, this takes only --check INPUTS");

  mount_kernel_files();
  check_command_line();
  load_modules();
  lock_kernel();
  enter_root();
  mount_writable_files();

  char **inputs = parse_inputs(read_file(partition("sporf-inputs")));
  const char *policy = read_file(partition("sporf-policy"));
  if (*policy) write_file("/run/policy.json", policy);
  start_network(inputs);

  grant("/dev/tpmrm0", 0660);
  grant("/sys/kernel/security/ima/binary_runtime_measurements", 0440);
  grant("/sys/kernel/security/tpm0/binary_bios_measurements", 0440);
  supervise(start_java(inputs));
}
