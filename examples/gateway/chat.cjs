// A LangChain chat history that outgrows 400 KB. Run "npm install --legacy-peer-deps" first.
// Usage: outsize run --bucket BUCKET -- node chat.cjs TABLE
// The table's partition key is the string "id".
const { DynamoDBChatMessageHistory } = require("@langchain/community/stores/message/dynamodb");

async function main(tableName) {
  const history = new DynamoDBChatMessageHistory({ tableName, sessionId: "chat" });
  for (let turn = 1; turn <= 15; turn++) {
    await history.addUserMessage(`Question ${turn}`);
    await history.addAIMessage(`Answer ${turn}. `.repeat(4000));
  }
  const messages = await history.getMessages();
  console.log(`${messages.length} messages, ${messages.map((message) => message.content).join("").length} characters`);
}

main(process.argv[2]);
