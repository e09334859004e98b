"""Copies the item "java" to "boto3", and fails to delete it."""

import sys

import boto3

table = boto3.resource("dynamodb").Table(sys.argv[1])
table.put_item(Item={**table.get_item(Key={"id": "java"})["Item"], "id": "boto3"})
try:
    table.delete_item(Key={"id": "boto3"}, ConditionExpression="size(body) < :n", ExpressionAttributeValues={":n": 9})
except table.meta.client.exceptions.ConditionalCheckFailedException:
    print("refused")
