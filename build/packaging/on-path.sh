#!/bin/sh
exec /opt/Reckoner/resources/bin/reckoner "$@"
