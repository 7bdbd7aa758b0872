"""What `extract` says of a crash's surroundings, and its hints."""
from test_formats_shipped import first_signatures

RUNTIME = """# JRE version: OpenJDK Runtime Environment Temurin-21.0.2+13 (build 21.0.2+13)
# Java VM: OpenJDK 64-Bit Server VM Temurin-21.0.2+13 (21.0.2+13, mixed mode, g1 gc, linux-amd64)
"""
SYSTEM = """
Command Line: -Xmx6g -Dpassword=hunter2 -XX:+UseG1GC -XX:HeapDumpPath=/home/a org.shop.Till
Host: A processor, 8 cores, 15G, Debian GNU/Linux 12 (bookworm)
   size_t MaxHeapSize                              = 6442450944   {product} {command line}
memory_limit_in_bytes: LIMIT
Memory: 4k page, physical 16252928k(204800k free), swap 0k(0k free)
"""
NO_MEMORY = """# There is insufficient memory for the Java Runtime Environment to continue.
# Native memory allocation (mmap) failed to map 65536 bytes for committing reserved memory.
#  Out of Memory Error (os_linux.cpp:2798), pid=7, tid=8
""" + RUNTIME + SYSTEM


def fault_in(library):
    return (f"#  SIGSEGV (0xb) at pc=0x00007f31a2c4e1b0, pid=7, tid=8\n{RUNTIME}"
            f"# Problematic frame:\n# C  [{library}+0x6e41b0]\n")


def test_a_crash_file_gives_its_surroundings_and_no_secret(bot):
    [found] = first_signatures(bot, [NO_MEMORY.replace("LIMIT", "unlimited")])
    assert {key: found.get(key) for key in ("vendor", "os", "flags", "memory", "heap")} == {
        "vendor": "Eclipse Temurin", "os": "Debian GNU/Linux 12 (bookworm)",
        "flags": "-Xmx6g -XX:+UseG1GC", "memory": "15.5 GB", "heap": "6 GB"}
    assert "memory_limit" not in found
    for part in ("out of native memory", "6 GB", "15.5 GB of RAM", "200 MB", "-Xmx6g"):
        assert part in found["hint"]
    assert found["hint"] in " ".join(bot.run("extract", "0").stdout.split())


def test_each_kind_of_crash_has_its_hint_or_none(bot):
    hints = {
        NO_MEMORY.replace("LIMIT", "2097152 k"): "a container that is limited to 2 GB",
        fault_in("nvoglv64.dll"): "NVIDIA's graphics driver, nvoglv64",
        fault_in("libscale.so"): "library libscale, which is not part of the JDK",
        fault_in("libjvm.so"): None,
        fault_in("libc.so.6"): None,
        fault_in("libawt_xawt.so"): None,
        fault_in("@everyone.so"): None,
    }
    for expected, found in zip(hints.values(), first_signatures(bot, list(hints))):
        assert expected in found["hint"] if expected else found and "hint" not in found


def test_an_own_hint_comes_first_and_may_use_an_own_detail(bot):
    (bot.folder / "own.rules").write_text(
        'detail firmware "Scale firmware" firmware (\\S+)\nhint scale\nwhen module libscale\n'
        "say The scale's driver crashed.\nsay Its firmware is $firmware.\nsay It runs $os.\n")
    bot.configure('rules = {"own.rules"}')
    [found] = first_signatures(bot, [fault_in("libscale.so") + "Scale firmware 2.1\n"])
    assert found["hint"] == "The scale's driver crashed. Its firmware is 2.1."
