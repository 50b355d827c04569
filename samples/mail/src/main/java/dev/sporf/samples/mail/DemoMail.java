package dev.sporf.samples.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Gives the demo accounts something to read, the first time that the sample starts. */
@Component
@Profile("demo")
@ConditionalOnProperty(name = "samples.demo-accounts", matchIfMissing = true)
class DemoMail implements InitializingBean {
    private final PostOffice postOffice;
    private final Messages messages;
    private final Labels labels;

    DemoMail(PostOffice postOffice, Messages messages, Labels labels) {
        this.postOffice = postOffice;
        this.messages = messages;
        this.labels = labels;
    }

    @Override
    public void afterPropertiesSet() {
        send("bob", "alice, carol", "Train times for Friday", """
                The 8:12 gets us there with an hour to spare. The 9:40 is cheaper, but tight.

                Which shall I book?""", "Travel", "Work");
        send("carol", "alice, bob", "Release checklist", """
                The build is green. Still to do: enrol the new jars, and publish the policy before we deploy.""", "Work");
        send("alice", "bob, carol", "Lunch?", "The noodle place has opened again. Half past twelve?");
        send("carol", "alice, bob", "Why new mail is highlighted", """
                A message shows as soon as its signature is checked. It stays highlighted until the server's next \
                quote seals it. A reply that you send meanwhile waits in the outbox.

                Select a badge to read the proof.""");
    }

    private void send(String sender, String to, String subject, String body, String... names) {
        Draft draft = new Draft(UUID.nameUUIDFromBytes(subject.getBytes(UTF_8)), to, subject, body, null);
        if (messages.findSent(sender, draft.key()).isPresent()) {
            return;
        }
        long id = postOffice.send(sender, draft);
        for (String name : names) {
            draft.recipients().forEach(recipient -> labels.add(recipient, id, name));
        }
    }
}
