package weft.http.wire.http2;

import java.net.ProtocolException;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.call.Fields;
import weft.http.wire.HeadRules;
import weft.http.wire.http1.Framing;
import weft.http.wire.http1.Heads;

/** An HTTP/2 response's head, tidied as {@link Heads} tidies one of HTTP/1. */
record Http2Head(int status, HttpFields fields, long length) {
    static final long UNKNOWN_LENGTH = -1;

    private static final Pattern STATUS = Pattern.compile("[1-9]\\d\\d(?!\\d)");

    static Http2Head of(List<HttpField> sent) throws ProtocolException {
        if (sent.size() > HeadRules.MOST_FIELDS) {
            throw HeadRules.tooLarge();
        }
        HttpFields.Mutable fields = HttpFields.build(sent.size());
        Framing framing = new Framing();
        String status = "";
        int size = 0;
        for (HttpField field : sent) {
            size += field.getName().length() + field.getValue().length() + 1;
            if (size > HeadRules.MOST_BYTES) {
                throw HeadRules.tooLarge();
            }
            String name = field.getName().trim();
            String value = HeadRules.clean(field.getValue());
            boolean untouched = name.equals(field.getName()) && value.equals(field.getValue());
            HttpField tidy = untouched ? field : new HttpField(name, value);
            switch (tidy.getHeader()) {
                case C_STATUS -> status = status.isEmpty() ? value : status;
                case CONTENT_LENGTH -> framing.addLengths(value);
                case TRANSFER_ENCODING -> framing.addTransferCodings(value);
                case HOST -> {}
                case null, default -> {
                    if (Fields.isToken(name)) {
                        fields.add(tidy);
                    }
                }
            }
        }
        if (!STATUS.matcher(status).lookingAt()) {
            throw new ProtocolException("it has no status");
        }
        if (framing.lengths().size() > 1) {
            throw new ProtocolException("it has two different lengths");
        }
        framing.compressions().forEach(coding -> fields.add(HttpHeader.CONTENT_ENCODING, coding));
        framing.lengths().forEach(length -> fields.add(HttpHeader.CONTENT_LENGTH, length));
        long length =
                framing.lengths().isEmpty() ? UNKNOWN_LENGTH : framing.lengths().getFirst();
        return new Http2Head(Integer.parseInt(status, 0, 3, 10), fields, length);
    }
}
