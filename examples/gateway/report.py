"""Stores a 2 MB report with plain boto3. Usage: outsize run --bucket BUCKET -- python report.py TABLE

The table's partition key is the string "id".
"""

import sys

import boto3

table = boto3.resource("dynamodb").Table(sys.argv[1])

table.put_item(Item={"id": "report", "body": "A long report. " * 140_000, "notes": []})
table.update_item(
    Key={"id": "report"},
    UpdateExpression="SET notes = list_append(notes, :note)",
    ExpressionAttributeValues={":note": ["Checked"]},
)

item = table.get_item(Key={"id": "report"}, ConsistentRead=True)["Item"]
print(f"{len(item['body']):,} characters, notes: {item['notes']}")
