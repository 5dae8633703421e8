"""Checks random programs with pteflow, runs them, and reports proofs that a run broke.

Exit status: 0 none did, 1 some did, 2 bad usage, 3 a batch could not be judged.
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import PTEFLOW
from program_judge import MODES, UNCOUNTED, Failure, Outcome, check_arguments, judge, write

BATCH = 500


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/random-programs", description=__doc__)
    parser.add_argument("count", nargs="?", type=positive, default=100_000, metavar="COUNT")
    parser.add_argument("first", nargs="?", type=int, default=0, metavar="FIRST_SEED")
    parser.add_argument("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--show", type=int, default=3, metavar="N",
                        help="print the N smallest programs with a wrong proof (default: 3)")
    parser.add_argument("--list", action="store_true", help="print a line for each wrong proof")
    parser.add_argument("--sanitize", action="store_true",
                        help="run the programs under ASan and UBSan, to test the generator")
    parser.add_argument("--write", type=Path, metavar="DIR",
                        help="only write the programs to this new folder, to check them by hand")
    options = parser.parse_args()
    if options.first < 0:
        parser.error("FIRST_SEED is negative")
    if options.write and options.write.exists():
        parser.error(f"{options.write} exists")
    return options


def write_folder(home: Path, seeds: range) -> None:
    for store in write(home, seeds):
        print(f"{home}/linux/{store.file}:{store.line}: {store.text}")
    print(shlex.join([str(PTEFLOW), *check_arguments(home), "--list-unknown"]))


def print_tally(outcome: Outcome) -> None:
    verdicts = ["proved", "violated", "unknown", UNCOUNTED]
    wrong = Counter(each.mode for each in outcome.wrong)
    print(f"{'mode':8}{'claim':10}" + "".join(f"{verdict:>11}" for verdict in verdicts))
    for mode in MODES:
        for happened in True, False:
            print(f"{mode:8}{'came true' if happened else 'did not':10}"
                  + "".join(f"{outcome.tally[mode, each, happened]:11}" for each in verdicts)
                  + f"   {wrong[mode]} programs with a wrong proof" * happened)


def judge_all(seeds: range, options: argparse.Namespace) -> tuple[Outcome, bool]:
    """Also returns whether every batch was judged."""
    outcome, complete = Outcome(), True
    batches = [seeds[at:at + BATCH] for at in range(0, len(seeds), BATCH)]
    pool = ProcessPoolExecutor(options.jobs)
    try:
        futures = [pool.submit(judge, batch, options.sanitize) for batch in batches]
        for batch, future in zip(batches, futures):
            try:
                outcome.add(future.result())
            except (Failure, subprocess.TimeoutExpired) as failure:
                complete = False
                print(f"{len(batch)} programs from seed {batch.start}: {failure}", file=sys.stderr)
            wrong = len({each.store.program.seed for each in outcome.wrong})
            done = batch.stop - seeds.start
            print(f"{done} of {len(seeds)} programs, {wrong} with a wrong proof", file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)
    return outcome, complete


def main() -> int:
    options = parse_options()
    seeds = range(options.first, options.first + options.count)
    if options.write:
        write_folder(options.write.resolve(), seeds)
        return 0
    outcome, complete = judge_all(seeds, options)
    for wrong in outcome.wrong if options.list else []:
        print(wrong.headline())
    for wrong in outcome.smallest(options.show):
        print(f"\n{wrong}To have it alone: "
              f"scripts/random-programs --write DIR 1 {wrong.store.program.seed}\n")
    print_tally(outcome)
    print(f"{1000 * sum(os.times()[:4]) / len(seeds):.1f} ms of CPU time per program")
    return 3 if not complete else 1 if outcome.wrong else 0


if __name__ == "__main__":
    sys.exit(main())
