package dev.sporf.internal.servlet;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UnsupportedEncodingException;

/** A writer whose encoder can be emptied into the held body without that counting as the handler's flush. */
final class ResponseWriter extends PrintWriter {
    private final ResponseStream stream;
    private final String encoding;

    private ResponseWriter(ResponseStream stream, String encoding) throws UnsupportedEncodingException {
        super(new OutputStreamWriter(new BytesOnly(stream), encoding));
        this.stream = stream;
        this.encoding = encoding;
    }

    static ResponseWriter open(ResponseStream stream, String encoding) throws UnsupportedEncodingException {
        return new ResponseWriter(stream, encoding);
    }

    String encoding() {
        return encoding;
    }

    void drain() {
        super.flush();
    }

    /** Ends the text, which in some charsets takes bytes of its own. */
    void finish() {
        super.close();
    }

    @Override
    public void flush() {
        drain();
        try {
            stream.flush();
        } catch (IOException e) {
            setError();
        }
    }

    @Override
    public void close() {
        finish();
        try {
            stream.close();
        } catch (IOException e) {
            setError();
        }
    }

    private static final class BytesOnly extends OutputStream {
        private final OutputStream out;

        BytesOnly(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int b) throws IOException {
            out.write(b);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }
    }
}
