// Copies the item "java" to "node".
const { DynamoDBClient } = require("@aws-sdk/client-dynamodb");
const { DynamoDBDocument } = require("@aws-sdk/lib-dynamodb");

const documents = DynamoDBDocument.from(new DynamoDBClient({}));
const TableName = process.argv[2];
documents.get({ TableName, Key: { id: "java" } }).then(({ Item }) => documents.put({ TableName, Item: { ...Item, id: "node" } }));
