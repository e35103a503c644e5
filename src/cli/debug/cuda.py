"""cuda-gdb's commands for stock gdb: `cuda` and `info cuda`.

Kernels run as the twins of src/image/debug.h, so gdb itself handles their
breakpoints, variables and stepping.  This file adds only what concerns CUDA's
threads.  It reads the structs of src/runtime/debug/debug.h as rows of 8-byte
words, so the runtime needs no debug information.
"""

from __future__ import annotations

import contextlib
import itertools
import math
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

import gdb

WORD = 8
WARP_SIZE = 32

# The members of struct rt_grid, rt_resident and rt_coroutine, in words.
NAME, HOST_THREAD, COROUTINE_SIZE, GRID_SIZE, BLOCK_SIZE = 0, 1, 2, 3, 6
RESIDENTS, NEXT_BLOCK, EARLY, EARLY_COUNT, RUNNING = 9, 10, 11, 12, 13
IN_KERNEL, SWITCHING, WANTED, ORIGIN = 15, 16, 17, 19
NEXT, RANK, THREADS = 0, 1, 2
STATE, PC, STOPPED, INTERRUPTED = 0, 1, 2, 3

# enum rt_thread_state.
STATES = ("not started", "ready", "at barrier", "in warp function", "exited")
NEW, READY, EXITED = 0, 1, 4


class Focus(NamedTuple):
    """A thread, by its block's rank in the grid and its own in the block."""

    block: int
    thread: int


def read(address: int, index: int) -> int:
    memory = gdb.selected_inferior().read_memory(address + WORD * index, WORD)
    return int.from_bytes(bytes(memory), "little")


def write(address: int, index: int, *values: int) -> None:
    data = b"".join(value.to_bytes(WORD, "little") for value in values)
    gdb.selected_inferior().write_memory(address + WORD * index, data)


def triple(values: list[int]) -> str:
    return "({},{},{})".format(*values)


def index_of(rank: int, size: list[int]) -> list[int]:
    return [rank % size[0], rank // size[0] % size[1], rank // size[0] // size[1]]


def rank_of(text: str, size: list[int], what: str) -> int:
    index = [int(number) for number in re.findall(r"\d+", text)]
    index += [0] * (3 - len(index))
    if len(index) > 3 or any(i >= limit for i, limit in zip(index, size)):
        raise gdb.GdbError(f"No {what} {text}: the size is {triple(size)}.")
    return index[0] + size[0] * (index[1] + size[1] * index[2])


class Grid:
    """The launch that is running."""

    def __init__(self, address: int) -> None:
        self.address = address
        self.grid_size = [read(address, GRID_SIZE + i) for i in range(3)]
        self.block_size = [read(address, BLOCK_SIZE + i) for i in range(3)]

    @staticmethod
    def find() -> Grid | None:
        try:
            address = int(gdb.parse_and_eval("__heddle_grid"))
        except gdb.error:
            return None
        return Grid(address) if address else None

    @staticmethod
    def require() -> Grid:
        grid = Grid.find()
        if not grid:
            raise gdb.GdbError("No kernel that was compiled with -G is running.")
        return grid

    def name(self) -> str:
        text = gdb.lookup_type("char").pointer()
        return gdb.Value(read(self.address, NAME)).cast(text).string()

    def focus(self, member: int = RUNNING) -> Focus:
        return Focus(read(self.address, member), read(self.address, member + 1))

    def describe(self, focus: Focus) -> str:
        block = triple(index_of(focus.block, self.grid_size))
        thread = triple(index_of(focus.thread, self.block_size))
        return f"block {block}, thread {thread}"

    def residents(self) -> dict[int, int]:
        """From each block's rank to the address of its coroutines."""
        found = {}
        block = read(self.address, RESIDENTS)
        while block:
            found[read(block, RANK)] = read(block, THREADS)
            block = read(block, NEXT)
        return found

    def coroutine(self, focus: Focus) -> int | None:
        threads = self.residents().get(focus.block)
        size = read(self.address, COROUTINE_SIZE)
        return None if threads is None else threads + focus.thread * size

    def early(self) -> list[int]:
        ranks = read(self.address, EARLY)
        return [read(ranks, i) for i in range(read(self.address, EARLY_COUNT))]

    def state(self, focus: Focus) -> int:
        coroutine = self.coroutine(focus)
        if coroutine:
            return read(coroutine, STATE)
        started = focus.block < read(self.address, NEXT_BLOCK)
        return EXITED if started or focus.block in self.early() else NEW

    def is_selected(self) -> bool:
        """Whether gdb has selected the host's thread that runs the kernel."""
        return gdb.selected_thread().ptid[1] == read(self.address, HOST_THREAD)

    def select(self) -> None:
        for thread in gdb.selected_inferior().threads():
            if thread.ptid[1] == read(self.address, HOST_THREAD):
                thread.switch()

    def place(self, focus: Focus) -> tuple[str, str]:
        """A thread's state and line, in words."""
        state, coroutine = self.state(focus), self.coroutine(focus)
        if not coroutine or state in (NEW, EXITED):
            return STATES[state], ""
        if focus == self.focus() and read(self.address, IN_KERNEL):
            self.select()
            line = gdb.newest_frame().find_sal()
        else:
            # After a call, the address is that of the next instruction.
            pc = read(coroutine, INTERRUPTED) or read(coroutine, PC) - 1
            line = gdb.find_pc_line(pc)
        running = focus == self.focus() and state == READY
        file = os.path.basename(line.symtab.filename) if line.symtab else "?"
        return "running" if running else STATES[state], f"{file}:{line.line}"


class Arrival(gdb.Breakpoint):
    """Stops one thread at an address, when the runtime has been asked for it."""

    def __init__(self, grid: Grid, focus: Focus, pc: int) -> None:
        super().__init__(f"*{pc}", internal=True)
        self.grid, self.focus = grid, focus

    def stop(self) -> bool:
        return self.grid.focus() == self.grid.focus(WANTED) == self.focus


class Session:
    """What this file remembers between stops."""

    announced: tuple[int, Focus] | None = None
    switching = False
    # The breakpoints that have stopped a kernel, and in which function.
    hit: dict[int, str | None] = {}
    suspended: list[gdb.Breakpoint] = []


def suspend(breakpoints: list[gdb.Breakpoint]) -> None:
    for breakpoint in breakpoints:
        if breakpoint.enabled:
            breakpoint.enabled = False
            Session.suspended.append(breakpoint)


def restore() -> None:
    while Session.suspended:
        breakpoint = Session.suspended.pop()
        if breakpoint.is_valid():
            breakpoint.enabled = True


def before_step() -> None:
    """A step over a barrier runs other threads, which must not take it over."""
    grid = Grid.find()
    if grid and grid.is_selected():
        function = gdb.newest_frame().name()
        points = gdb.breakpoints()
        suspend([p for p in points if Session.hit.get(p.number, "") == function])


def announce(grid: Grid) -> None:
    if Session.announced != (grid.address, grid.focus()):
        Session.announced = (grid.address, grid.focus())
        print(f"[CUDA kernel {grid.name()}, {grid.describe(grid.focus())}]")


def on_stop(event: gdb.StopEvent) -> None:
    if Session.switching:
        return
    restore()
    grid = Grid.find()
    if not grid or not grid.is_selected():
        Session.announced = None
        return
    announce(grid)
    for breakpoint in getattr(event, "breakpoints", []):
        if breakpoint.is_valid() and breakpoint.type == gdb.BP_BREAKPOINT:
            Session.hit[breakpoint.number] = gdb.newest_frame().name()


@contextlib.contextmanager
def switching(grid: Grid, stops: dict[Focus, int]) -> Iterator[None]:
    """Only these threads stop, at these addresses, and nothing is printed."""
    suspend(list(gdb.breakpoints()))
    arrivals = [Arrival(grid, focus, pc) for focus, pc in stops.items()]
    Session.switching = True
    write(grid.address, SWITCHING, 1)
    try:
        yield
    finally:
        Session.switching = False
        for arrival in arrivals:
            arrival.delete()
        restore()
        if Grid.find():
            write(grid.address, SWITCHING, 0)


def switch(grid: Grid, wanted: Focus) -> None:
    """Runs a thread until it gets to where the present one is, or must wait."""
    origin = grid.focus()
    own, other = grid.coroutine(origin), grid.coroutine(wanted)
    if grid.state(wanted) == EXITED:
        raise gdb.GdbError(f"{grid.describe(wanted)} has exited.")
    if not own:
        raise gdb.GdbError("No thread is running; use stepi, and try again.")
    if read(grid.address, IN_KERNEL):
        write(own, INTERRUPTED, gdb.newest_frame().pc())
    here = read(own, INTERRUPTED) or read(own, PC)
    # Only a thread that the runtime stops comes to the breakpoint instruction.
    stops = {origin: here, wanted: read(own, PC) if read(own, STOPPED) else here}
    if other and read(other, INTERRUPTED):
        stops[wanted] = read(other, INTERRUPTED)
    write(grid.address, WANTED, *wanted, *origin)
    with switching(grid, stops):
        gdb.execute("with suppress-cli-notifications -- signal SIGURG", False, True)
    if Grid.find() and grid.state(wanted) == EXITED:
        print(f"{grid.describe(wanted)} exited without coming to this line.")


def parse_focus(grid: Grid, text: str) -> Focus:
    """From such as "block 1 thread (2,3)"."""
    block, thread = grid.focus()
    pattern = r"\s*(kernel|block|thread|warp|lane)\b\s*([\d\s,()]*)"
    if not re.fullmatch(f"(?:{pattern})*", text):
        raise gdb.GdbError("Usage: cuda [block X,Y,Z] [thread X,Y,Z|warp N|lane N]")
    threads = math.prod(grid.block_size)
    for what, index in re.findall(pattern, text):
        if not index.strip() or what == "kernel":
            continue
        if what == "block":
            block = rank_of(index, grid.grid_size, what)
        elif what == "thread":
            thread = rank_of(index, grid.block_size, what)
        elif what == "warp":
            warp = rank_of(index, [math.ceil(threads / WARP_SIZE), 1, 1], what)
            thread = min(warp * WARP_SIZE + thread % WARP_SIZE, threads - 1)
        else:
            first = thread // WARP_SIZE * WARP_SIZE
            lanes = min(WARP_SIZE, threads - first)
            thread = first + rank_of(index, [lanes, 1, 1], what)
    return Focus(block, thread)


class Cuda(gdb.Command):
    """Show or change the CUDA thread in focus.
    Usage: cuda [block X,Y,Z] [thread X,Y,Z | warp N | lane N]

    The thread runs until it comes to the line where the present one is.  If it
    is past that line, it is shown at the barrier where it waits."""

    def __init__(self) -> None:
        super().__init__("cuda", gdb.COMMAND_RUNNING)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        grid = Grid.require()
        wanted = parse_focus(grid, argument)
        grid.select()
        if wanted != grid.focus():
            switch(grid, wanted)
        if Grid.find():
            Session.announced = None
            announce(grid)
            gdb.execute("frame")


class Run(NamedTuple):
    """Neighbouring threads that are in the same state at the same line."""

    first: Focus
    last: Focus
    place: tuple[str, str]
    current: bool


def runs_of(grid: Grid) -> Iterator[Run]:
    """In order.  Blocks that are not resident are taken many at a time."""
    threads, blocks = math.prod(grid.block_size), math.prod(grid.grid_size)
    residents, running = grid.residents(), grid.focus()
    edges = {0, blocks, min(read(grid.address, NEXT_BLOCK), blocks)}
    for rank in [*residents, *grid.early()]:
        edges |= {rank, rank + 1}
    ordered = sorted(edges)
    for start, end in zip(ordered, ordered[1:]):
        if start not in residents:
            first = Focus(start, 0)
            yield Run(first, Focus(end - 1, threads - 1), grid.place(first), False)
            continue
        for focus in (Focus(start, thread) for thread in range(threads)):
            yield Run(focus, focus, grid.place(focus), focus == running)


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_threads(grid: Grid) -> None:
    threads = math.prod(grid.block_size)
    heading = ["BlockIdx", "ThreadIdx", "To BlockIdx", "ThreadIdx", "Count"]
    rows = [["", *heading, "State", "Line"]]
    for (place, current), group in itertools.groupby(runs_of(grid), lambda r: r[2:]):
        runs = list(group)
        first, last = runs[0].first, runs[-1].last
        count = (last.block - first.block) * threads + last.thread - first.thread + 1
        row = ["*" if current else ""]
        for focus in first, last:
            row.append(triple(index_of(focus.block, grid.grid_size)))
            row.append(triple(index_of(focus.thread, grid.block_size)))
        rows.append([*row, str(count), *map(str, place)])
    print_table(rows)


class InfoCuda(gdb.Command):
    """Describe the kernel that is running.
    Usage: info cuda threads|kernels"""

    def __init__(self) -> None:
        super().__init__("info cuda", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument.strip() in ("threads", "blocks", "warps", "lanes"):
            print_threads(Grid.require())
        elif argument.strip() == "kernels":
            grid = Grid.require()
            row = [triple(grid.grid_size), triple(grid.block_size), grid.name()]
            print_table([["GridDim", "BlockDim", "Kernel"], row])
        else:
            raise gdb.GdbError("Usage: info cuda threads|kernels")


def install() -> None:
    Cuda()
    InfoCuda()
    gdb.events.stop.connect(on_stop)
    gdb.events.exited.connect(lambda event: restore())
    for command in "next", "step", "until", "advance", "finish":
        gdb.execute(f"define hook-{command}\npython before_step()\nend")
    gdb.execute("set print thread-events off")
    gdb.execute("skip -function __heddleDebug", False, True)
    gdb.execute("skip -rfunction ^(__)?cuda[A-Z]", False, True)


install()
