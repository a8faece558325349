package dev.sluice.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What a client sent, checked as it is read. Whatever is wrong with it is a {@link Refusal}. One thread. */
final class Request {
    private static final long MAX_BODY_BYTES = 256 << 20;
    private static final int FIRST_BYTE_OF_GZIP = 0x1f;

    private final HttpExchange exchange;
    private final Map<String, String> unread = new HashMap<>();

    Request(HttpExchange exchange) {
        this.exchange = exchange;
        if (!exchange.getProtocol().equals("HTTP/1.1")) {
            throw new Refusal(505, "use HTTP/1.1: without its chunks, an answer that breaks off looks whole");
        }
        String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            String name = URLDecoder.decode(parts[0], UTF_8);
            if (!pair.isEmpty()
                    && unread.put(name, parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "") != null) {
                throw new Refusal(400, name + " is given twice");
            }
        }
    }

    String path() {
        return exchange.getRequestURI().getPath();
    }

    void requireMethod(String method) {
        if (!exchange.getRequestMethod().equals(method)) {
            exchange.getResponseHeaders().set("Allow", method);
            throw new Refusal(405, path() + " takes " + method);
        }
    }

    LocalDate date(String name) {
        String text = take(name);
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw new Refusal(400, name + " must be a date such as 2024-03-01, not \"" + text + "\"");
        }
    }

    long number(String name, long least, long most) {
        String text = take(name);
        if (!text.matches("[0-9]{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw new Refusal(400, name + " must be a number from " + least + " to " + most + ", not \"" + text + "\"");
        }
        return Long.parseLong(text);
    }

    /** A limit that the client may lower. */
    long limit(String name, long least, long most) {
        return unread.containsKey(name) ? number(name, least, most) : most;
    }

    /** A misspelt name must not pass for one that was left out. */
    void requireNothingElse() {
        if (!unread.isEmpty()) {
            throw new Refusal(400, path() + " does not take " + unread.keySet());
        }
    }

    /** Throws if the client leaves before it has sent all that it announced. */
    void saveBody(Path file) throws IOException {
        String length = exchange.getRequestHeaders().getFirst("Content-Length");
        if (length == null || Long.parseLong(length) == 0) {
            throw new Refusal(411, "send a CSV file, with its Content-Length");
        }
        if (Long.parseLong(length) > MAX_BODY_BYTES) {
            throw new Refusal(413, "a file may have at most " + MAX_BODY_BYTES + " bytes");
        }
        int first = exchange.getRequestBody().read();
        if (first == FIRST_BYTE_OF_GZIP) {
            // Sluice would read it, but the file's size is all that limits the table's memory.
            throw new Refusal(415, "send the file uncompressed");
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(first);
            exchange.getRequestBody().transferTo(out);
        }
    }

    private String take(String name) {
        String text = unread.remove(name);
        if (text == null) {
            throw new Refusal(400, path() + " needs the parameter " + name);
        }
        return text;
    }
}
