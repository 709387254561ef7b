#!/bin/sh
# browse.sh [PROFILE]: how soon the browser's first screen comes, and its answer to each key, in a
# terminal of 80 by 24. The default is the python profile that `run.sh large` makes.
set -eu
exec python3 - "${MSPRINT:-$BUILD/msprint}" "${1:-$BUILD/bench/python}" <<'END'
import os, pty, select, statistics, subprocess, sys, time

msprint, profile = sys.argv[1:]
ROUNDS, FIRST_SCREEN_TARGET, KEY_TARGET_MS = 5, 3, 50
# Each changes the screen. They go down from an owner and from main, with a mark and with filters.
KEYS = "jk[]m[pG" "g\r\r\r\r[]f[u" "hhhh" "i[]u" "s]s[" "+-?h" "\t\t\r\r\r\r\r\r[]\t"


def read_screen(terminal, cause, wanted=b""):
    """Reads until the text has come and the output pauses; gives the time of the last byte."""
    seen, last = b"", None
    while True:
        is_whole = seen and wanted in seen
        if not select.select([terminal], [], [], 0.003 if is_whole else 60)[0]:
            return last if is_whole else sys.exit(f"no answer to {cause}: {seen[-200:]}")
        seen += os.read(terminal, 65536)
        last = time.perf_counter()


def drain(terminal):
    """Reads any late output, so that it is not taken for the answer to the next key."""
    while select.select([terminal], [], [], 0.05)[0] and os.read(terminal, 65536):
        pass


def browse():
    start = time.perf_counter()
    pid, terminal = pty.fork()
    if not pid:
        os.execve(msprint, [msprint, "browse", profile],
                  {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "LINES": "24", "COLUMNS": "80"})
    first = read_screen(terminal, "starting", b"q quit") - start
    drain(terminal)
    answers = []
    for key in KEYS:
        start = time.perf_counter()
        os.write(terminal, key.encode())
        answers.append(read_screen(terminal, f"key {len(answers) + 1}") - start)
        drain(terminal)
    os.write(terminal, b"q")
    usage = os.wait4(pid, 0)[2]
    os.close(terminal)
    return first, usage.ru_maxrss, answers


def count_lines():
    start = time.perf_counter()
    subprocess.run(["wc", "-l", profile], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def verdict(value, target):
    return f"{'within' if value <= target else 'OVER'} {target}"


count_lines()
rounds = [(count_lines(), *browse()) for _ in range(ROUNDS)]
peer, first, memory = (statistics.median(each[i] for each in rounds) for i in range(3))
keys = [statistics.median(times) * 1000 for times in zip(*(each[3] for each in rounds))]
print(f"== browse: {os.path.getsize(profile)} bytes, {memory} KB resident")
print(f"{peer * 1000:10.2f} ms  wc -l")
print(f"{first * 1000:10.2f} ms  the first screen: {first / peer:.2f} x,",
      verdict(first / peer, FIRST_SCREEN_TARGET))
print(f"{statistics.median(keys):10.2f} ms  the median of {len(keys)} keys")
for i in sorted(range(len(keys)), key=lambda i: -keys[i])[:5]:
    print(f"{keys[i]:10.2f} ms  key {i + 1}, {KEYS[i]!r}:", verdict(keys[i], KEY_TARGET_MS))
END
