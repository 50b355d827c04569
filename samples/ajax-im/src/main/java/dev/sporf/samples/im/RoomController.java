package dev.sporf.samples.im;

import dev.sporf.samples.im.Room.Message;
import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The room's routes, for anyone who is signed in. */
@SporfSigned
@RestController
@RequestMapping("/api/room")
class RoomController {
    record History(List<Message> messages, boolean more) {}

    private final Room room;

    RoomController(Room room) {
        this.room = room;
    }

    @GetMapping("/events")
    void events(HttpServletRequest request, HttpServletResponse response) throws IOException {
        room.follow(request, response);
    }

    @GetMapping("/messages")
    History history(@RequestParam Optional<Long> before) {
        List<Message> page = room.before(before.orElse(Long.MAX_VALUE));
        return new History(page, page.size() == Messages.PAGE);
    }

    @PostMapping("/messages")
    Message say(Principal user, @RequestBody Draft draft) {
        String text = draft.checkedText();
        return room.sayOnce(user.getName(), draft.checkedToken(), text);
    }
}
