"""The version of PU Lab."""

VERSION = "0.4.0"
