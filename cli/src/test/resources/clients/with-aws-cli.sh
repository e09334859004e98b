#!/bin/sh
# Copies the item "java" to "cli", through the file that is given.
set -e
aws dynamodb get-item --table-name "$1" --key '{"id": {"S": "java"}}' --query Item --output json | sed 's/"java"/"cli"/' >"$2"
aws dynamodb put-item --table-name "$1" --item "file://$2"
