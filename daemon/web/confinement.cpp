#include "daemon/web/confinement.h"

#include <grp.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <vector>

#include "core/base/text.h"

namespace npud {
namespace {

constexpr uid_t kNobodyId = 65534;

// Names that an architecture lacks are skipped by libseccomp.
constexpr std::string_view kFreeCalls =
    "read readv write writev close accept accept4 recv recvfrom recvmsg shutdown getsockopt setsockopt "
    "poll ppoll ppoll_time64 epoll_ctl epoll_wait epoll_pwait timerfd_settime timerfd_settime64 "
    "brk munmap mremap madvise futex futex_time64 sched_yield set_robust_list rseq "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack restart_syscall "
    "timer_create timer_settime timer_settime64 timer_delete "
    "clock_gettime clock_gettime64 gettimeofday time clock_nanosleep clock_nanosleep_time64 nanosleep "
    "getrandom getpid gettid getrlimit ugetrlimit sched_getaffinity exit exit_group";

struct CallRule {
  std::string name;
  std::vector<scmp_arg_cmp> conditions;
};

scmp_arg_cmp argument_is(unsigned index, scmp_datum_t value) {
  return {index, SCMP_CMP_EQ, value};
}

scmp_arg_cmp argument_lacks(unsigned index, scmp_datum_t flag) {
  return {index, SCMP_CMP_MASKED_EQ, flag, 0};
}

std::vector<CallRule> allowed_calls() {
  std::vector<CallRule> rules{
      // With MSG_FASTOPEN, sending connects.
      {"send", {argument_lacks(3, MSG_FASTOPEN)}},
      {"sendto", {argument_lacks(3, MSG_FASTOPEN)}},
      {"sendmsg", {argument_lacks(2, MSG_FASTOPEN)}},
      {"mmap", {argument_lacks(2, PROT_EXEC)}},
      {"mmap2", {argument_lacks(2, PROT_EXEC)}},
      {"mprotect", {argument_lacks(2, PROT_EXEC)}},
      {"ioctl", {argument_is(1, FIONBIO)}},
      // A thread checks passwords.
      {"clone", {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}}},
      {"prctl", {argument_is(0, PR_SET_NAME)}},
      {"prlimit64", {argument_is(0, 0), argument_is(2, 0)}},
      {"tgkill", {argument_is(0, static_cast<scmp_datum_t>(::getpid()))}},
  };
  for (const std::string_view name : split_words(kFreeCalls)) rules.push_back({std::string(name)});
  return rules;
}

}  // namespace

MaybeError drop_privileges() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  ::syscall(SYS_capget, &header, sets.data());
  const bool had_capabilities = (sets[0].permitted | sets[1].permitted) != 0;

  // Each of these takes a capability that npud may lack, and then there is less to give up.
  for (int capability = 0; ::prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0;) ++capability;
  if (::geteuid() == 0 && ::setgroups(0, nullptr) == 0 && ::setgid(kNobodyId) == 0) {
    [[maybe_unused]] const int status = ::setuid(kNobodyId);
  }

  sets = {};
  if (had_capabilities && ::syscall(SYS_capset, &header, sets.data()) != 0)
    return system_error("cannot give up its capabilities", errno);
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return system_error("no_new_privs", errno);
  // Its capabilities kept the same user's other processes out of its memory, where the TLS key will be.
  if (had_capabilities) ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
  return std::nullopt;
}

Result<bool> restrict_system_calls() {
  // A kernel that has filters gets as far as looking at this one.
  if (::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr, 0, 0) != 0 && errno != EFAULT) return false;

  const std::unique_ptr<void, void (*)(scmp_filter_ctx)> filter(::seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                                ::seccomp_release);
  // A filter cannot see clone3's flags. Told that there is no such call, the C library uses clone.
  int status = ::seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0, nullptr);
  for (const CallRule& rule : allowed_calls()) {
    if (status != 0) break;
    status = ::seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW,
                                      ::seccomp_syscall_resolve_name(rule.name.c_str()),
                                      static_cast<unsigned>(rule.conditions.size()), rule.conditions.data());
  }
  if (status == 0) status = ::seccomp_load(filter.get());
  if (status != 0) return system_error("cannot set its system call filter", -status);
  return true;
}

}  // namespace npud
