"""Runs evmap as a stage of Apache Spark 4, on input that has one event a line.

    spark-submit spark_stage.py -m MAPPING -f FORMAT -o FOLDER INPUT... [-- EVMAP FLAG...]

The program and the mapping are shipped to the executors. A partition in which
evmap fails, or rejects an event, fails the job.
"""

import argparse
import os
import shlex
import shutil
import sys
import tarfile
import tempfile

from pyspark import SparkFiles
from pyspark.sql import SparkSession, functions

# What the program and the mapping's folder are called on an executor.
PROGRAM, MAPPINGS = "evmap", "evmap-mapping"


def parse_arguments(argv):
    cut = argv.index("--") if "--" in argv else len(argv)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, folder or pattern that Spark can read")
    parser.add_argument("-m", "--mapping", required=True, metavar="FILE")
    # Required, since each partition would otherwise tell the format from its own first line.
    parser.add_argument("-f", "--from", dest="format", required=True, help="the input's format")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="a new folder for the parts")
    parser.add_argument("--ship", action="append", default=[], metavar="PATH",
                        help="a table or other file that the mapping needs, relative to the mapping's folder")
    parser.add_argument("--evmap", default=shutil.which("evmap"), metavar="FILE",
                        help="the program, built for the executors' system; the default is the one on PATH")
    parser.add_argument("--partitions", type=int, metavar="N", help="cut each input into at least this many")
    args = parser.parse_args(argv[:cut])
    if args.evmap is None:
        parser.error("evmap is not on PATH; name it with --evmap")
    args.flags = argv[cut + 1:]
    return args


def pack(args, folder):
    """Returns an archive of the mapping and the files that it needs, in their layout."""
    name = os.path.join(folder, MAPPINGS + ".tar")
    home, mapping = os.path.split(args.mapping)
    with tarfile.open(name, "w", dereference=True) as archive:
        for path in [mapping, *args.ship]:
            archive.add(os.path.join(home, path), path)
    return name


def variables(conf):
    """Returns what spark.executorEnv.* sets, since pipe gives a program no environment of its own accord."""
    prefix = "spark.executorEnv."
    return {key.removeprefix(prefix): text for key, text in conf.getAll() if key.startswith(prefix)}


def main():
    args = parse_arguments(sys.argv[1:])
    with SparkSession.builder.appName("evmap").getOrCreate() as spark, tempfile.TemporaryDirectory() as folder:
        # textFile would put U+FFFD in place of such bytes, and evmap would never see them.
        if not spark.read.text(args.inputs).where(~functions.is_valid_utf8("value")).isEmpty():
            sys.exit("spark_stage.py: the input is not UTF-8")

        context = spark.sparkContext
        # Spark makes a file executable, but not what it unpacks from an archive.
        context.addFile(shutil.copy(args.evmap, os.path.join(folder, PROGRAM)))
        context.addArchive(pack(args, folder) + "#" + MAPPINGS)
        # An executor works in the folder that its files are put in. Local mode has no executors.
        home = SparkFiles.getRootDirectory() if context.master.partition("[")[0] == "local" else "."
        command = [f"{home}/{PROGRAM}", "-m", f"{home}/{MAPPINGS}/{os.path.basename(args.mapping)}",
                   "--part", "--from", args.format, "--jobs", context.getConf().get("spark.task.cpus", "1"),
                   *args.flags]

        lines = context.union([context.textFile(name, args.partitions) for name in args.inputs])
        lines.pipe(shlex.join(command), variables(context.getConf()), checkCode=True).saveAsTextFile(args.output)


if __name__ == "__main__":
    main()
