package dev.outsize.spring.internal;

import dev.outsize.Split;
import java.util.List;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbBean;

/** Carries the default rule of a chat memory's messages. As an annotation, it gives way to one in the properties. */
@DynamoDbBean
public final class Conversation {
    private List<String> messages = List.of();

    @Split(incremental = true)
    public List<String> getMessages() {
        return messages;
    }

    public void setMessages(List<String> messages) {
        this.messages = messages;
    }
}
