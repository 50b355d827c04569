package dev.sporf.internal.servlet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UnsupportedEncodingException;
import java.io.Writer;

/** Encodes text as it is written, so that no part of a body waits anywhere but in its stream. */
final class ResponseWriter extends PrintWriter {
    private final Encoder encoder;
    private final String encoding;

    private ResponseWriter(Encoder encoder, String encoding) {
        super(encoder);
        this.encoder = encoder;
        this.encoding = encoding;
    }

    static ResponseWriter open(ResponseStream stream, String encoding) throws UnsupportedEncodingException {
        return new ResponseWriter(new Encoder(stream, encoding), encoding);
    }

    String encoding() {
        return encoding;
    }

    /** Ends the text, which in some charsets takes bytes of its own. */
    void finish() {
        try {
            encoder.end();
        } catch (IOException e) {
            setError();
        }
    }

    private static final class Encoder extends Writer {
        private final ResponseStream stream;
        private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        private final Writer text;

        Encoder(ResponseStream stream, String encoding) throws UnsupportedEncodingException {
            this.stream = stream;
            this.text = new OutputStreamWriter(encoded, encoding);
        }

        @Override
        public void write(char[] characters, int offset, int length) throws IOException {
            text.write(characters, offset, length);
            text.flush();
            passOn();
        }

        @Override
        public void flush() throws IOException {
            stream.flush();
        }

        @Override
        public void close() throws IOException {
            end();
            stream.close();
        }

        void end() throws IOException {
            synchronized (lock) {
                text.close();
                passOn();
            }
        }

        private void passOn() throws IOException {
            try {
                if (encoded.size() > 0) {
                    encoded.writeTo(stream);
                }
            } finally {
                encoded.reset();
            }
        }
    }
}
