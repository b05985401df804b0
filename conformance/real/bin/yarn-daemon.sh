#!/usr/bin/env bash
# Stands in for the script that starts and stops the daemons of Hadoop 2.
exec yarn --daemon "$@"
