package dev.sluice.formats.internal.parquet.layout;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.apache.parquet.format.PageHeader;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TProtocolException;
import shaded.parquet.org.apache.thrift.protocol.TSet;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/**
 * Reads the format's Thrift structures from bytes that may be anything. No string or list is allocated that is longer than
 * the bytes, and both the depth and the number of objects are bounded.
 */
public final class Thrift {
    private static final int MAX_DEPTH = 32;

    /** Structures and list elements: one byte can ask for an object of a hundred. A column chunk takes about ten. */
    private static final int MAX_OBJECTS = 4_000_000;

    private Thrift() {}

    /** Throws {@link EOFException} if the bytes end early, and another {@link IOException} if they are wrong. */
    public static PageHeader pageHeader(ByteArrayInputStream in) throws IOException {
        return read(in, new PageHeader());
    }

    /** Fills and returns {@code target}. Throws as {@link #pageHeader} does, with messages that quote none of the bytes. */
    public static <T extends TBase<T, ?>> T read(ByteArrayInputStream in, T target) throws IOException {
        try {
            target.read(new BoundedProtocol(in));
            return target;
        } catch (TooLarge e) {
            throw new IOException(e.getMessage());
        } catch (TException | RuntimeException e) {
            boolean early = e instanceof TTransportException
                    || (e instanceof TProtocolException protocol
                            && protocol.getType() == TProtocolException.SIZE_LIMIT);
            throw early
                    ? new EOFException("it ends early")
                    : new IOException("it is not valid Thrift for its structure");
        }
    }

    private static final class TooLarge extends TException {
        private static final long serialVersionUID = 1;

        TooLarge(String message) {
            super(message);
        }
    }

    private static final class BoundedProtocol extends TCompactProtocol {
        private int depth;
        private long objects;

        BoundedProtocol(ByteArrayInputStream in) throws TTransportException {
            super(new TIOStreamTransport(TConfiguration.DEFAULT, in), in.available(), in.available());
        }

        @Override
        public TStruct readStructBegin() throws TException {
            enter(1);
            return super.readStructBegin();
        }

        @Override
        public void readStructEnd() throws TException {
            depth--;
            super.readStructEnd();
        }

        @Override
        public TList readListBegin() throws TException {
            TList list = super.readListBegin();
            enter(list.size);
            return list;
        }

        @Override
        public void readListEnd() {
            depth--;
        }

        @Override
        public TSet readSetBegin() throws TException {
            return new TSet(readListBegin());
        }

        @Override
        public void readSetEnd() {
            depth--;
        }

        @Override
        public TMap readMapBegin() throws TException {
            TMap map = super.readMapBegin();
            enter(map.size);
            return map;
        }

        @Override
        public void readMapEnd() {
            depth--;
        }

        private void enter(int count) throws TooLarge {
            objects += count;
            if (objects > MAX_OBJECTS) {
                throw new TooLarge("it has more than the limit of " + MAX_OBJECTS + " entries");
            }
            if (++depth > MAX_DEPTH) {
                throw new TooLarge("it nests deeper than the limit of " + MAX_DEPTH);
            }
        }
    }
}
