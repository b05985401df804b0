"""A Spark job of TASKS tasks that each sleep for SECONDS."""

import sys
import time

from pyspark import SparkContext  # type: ignore[import-not-found]

tasks, seconds = int(sys.argv[1]), float(sys.argv[2])
with SparkContext() as spark:
    spark.parallelize(range(tasks), tasks).foreach(lambda _: time.sleep(seconds))
