// Preloaded into test programs, so that one that crashes or hangs still leaves its coverage and
// its stack. gcov writes its counters only when a program exits.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A dump that waits for a lock of the broken program is given up after so long.
enum { kDumpSeconds = 3, kMaxFrames = 40 };

// The instruction that the signal stopped at.
static void* crash_address;

// Does `work` in a process of its own, where it may crash or hang.
static void Isolate(void (*work)(void)) {
  const pid_t child = _Fork();
  if (child == 0) {
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarms, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(kDumpSeconds);
    work();
    _exit(0);
  }
  if (child > 0) waitpid(child, NULL, 0);
}

// gcov's own functions are hidden. But it dumps in a destructor of priority 100, which no user's
// may have, so that is the first in an instrumented object's list. In any other object the first
// is something else.
static int DumpObject(struct dl_phdr_info* object, size_t size, void* unused) {
  (void)size, (void)unused;
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    if (object->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    const ElfW(Dyn)* entry = (const void*)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    void (**destructors)(void) = NULL;
    size_t count = 0;
    for (; entry->d_tag != DT_NULL; ++entry) {
      const ElfW(Addr) address = object->dlpi_addr + entry->d_un.d_ptr;
      if (entry->d_tag == DT_FINI_ARRAY) destructors = (void*)address;
      if (entry->d_tag == DT_FINI_ARRAYSZ) count = entry->d_un.d_val / sizeof(void*);
    }
    // Every object has one from the compiler's start files.
    if (destructors != NULL && count > 1) Isolate(destructors[0]);
  }
  return 0;
}

// Writes the file `stack` beside the counters: an address and its object on each line, the
// innermost first.
static void WriteStack(void) {
  char path[PATH_MAX];
  char program[PATH_MAX] = "";
  snprintf(path, sizeof path, "%s/stack", getenv("GCOV_PREFIX"));
  const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (file < 0 || readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
  void* frames[kMaxFrames];
  const int count = backtrace(frames, kMaxFrames);
  for (int i = 0; i < count; ++i) {
    Dl_info unused;
    struct link_map* object;
    if (dladdr1(frames[i], &unused, (void**)&object, RTLD_DL_LINKMAP) == 0) continue;
    // A caller's address is that of the instruction after the call.
    const ElfW(Addr) back = frames[i] == crash_address ? 0 : 1;
    dprintf(file, "%lx %s\n", (ElfW(Addr))frames[i] - object->l_addr - back,
            object->l_name[0] == '\0' ? program : object->l_name);
  }
}

static void Say(const char* text) { (void)!write(STDERR_FILENO, text, strlen(text)); }

static void DumpAndDie(int number, siginfo_t* cause, void* context) {
  const mcontext_t* registers = &((ucontext_t*)context)->uc_mcontext;
#ifdef __x86_64__
  crash_address = (void*)registers->gregs[REG_RIP];
#else
  crash_address = (void*)registers->pc;
#endif
  if (cause->si_code == SI_TIMER) Say("\nThe test ran past its time limit.\n");
  // CTest's report does not name the signal, and after a fault of the processor nothing else does.
  if (cause->si_code > 0) {
    Say("\nsignal SIG");
    Say(sigabbrev_np(number));
    Say("\n");
  }
  dl_iterate_phdr(DumpObject, NULL);
  if (getenv("GCOV_PREFIX") != NULL) Isolate(WriteStack);
  raise(number);
}

static void StartTimer(void) {
  const char* limit = getenv("FAULTGRID_TEST_MILLISECONDS");
  const long milliseconds = limit == NULL ? 0 : atol(limit);
  const struct itimerspec when = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000}};
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGXCPU};
  timer_t timer;
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) timer_settime(timer, 0, &when, NULL);
}

__attribute__((constructor)) static void Install(void) {
  // After a stack overflow, the handler needs a stack of its own.
  static char memory[1 << 18];
  const stack_t stack = {.ss_sp = memory, .ss_size = sizeof memory};
  sigaltstack(&stack, NULL);

  const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGTERM, SIGXCPU};
  const struct sigaction action = {.sa_sigaction = DumpAndDie,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) {
    struct sigaction present;
    sigaction(numbers[i], NULL, &present);
    if (present.sa_handler == SIG_DFL) sigaction(numbers[i], &action, NULL);
  }

  StartTimer();
  pthread_atfork(NULL, NULL, StartTimer);
}
