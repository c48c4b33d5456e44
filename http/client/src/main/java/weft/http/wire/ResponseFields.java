package weft.http.wire;

import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.call.ReplyHead;

/** What a response's headers say of its body and its connection, however many and odd they are, in any version of HTTP. */
public final class ResponseFields {
    public static final int MOST_BYTES = 256 * 1024;
    public static final long UNKNOWN_LENGTH = -1;

    /** A tiny header takes over ten times its size in memory. */
    private static final int MOST_FIELDS = 5000;

    private static final Set<String> COMPRESSIONS = Set.of("gzip", "x-gzip", "deflate", "br", "zstd");
    private static final Pattern TIMEOUT = Pattern.compile("(?i)\\btimeout\\s*=\\s*\"?(\\d{1,9})\\b");

    private final HttpFields.Mutable fields = HttpFields.build(12);
    private final List<String> compressions = new ArrayList<>(0);
    private long length = UNKNOWN_LENGTH;
    private boolean lengthsDiffer;
    private boolean lengthOverflows;
    private @Nullable HttpField overruledLength;
    private boolean chunked;
    private boolean closes;
    private boolean keepsAlive;
    private @Nullable Duration keepAliveTimeout;

    public static ProtocolException tooLarge() {
        return new ProtocolException("its headers are over " + MOST_BYTES / 1024 + " KiB, or more than " + MOST_FIELDS);
    }

    public void add(HttpField field) {
        switch (field.getHeader()) {
            case CONTENT_LENGTH -> addLengths(field);
            case TRANSFER_ENCODING -> addTransferCodings(field);
            case CONNECTION -> addConnectionOptions(field);
            case KEEP_ALIVE -> addKeepAlive(field);
            case HOST -> {} // It means nothing in a response, and Jetty refuses an odd one.
            case null, default -> fields.add(field);
        }
    }

    /** Call once. They have one length or chunks at most, and any compression in Content-Encoding. */
    public HttpFields finish() throws ProtocolException {
        if (fields.size() > MOST_FIELDS) {
            throw tooLarge();
        }
        if (chunked) { // Chunks overrule any length.
            length = UNKNOWN_LENGTH;
            overruledLength = fields.getField(HttpHeader.CONTENT_LENGTH);
            if (overruledLength != null) {
                fields.remove(HttpHeader.CONTENT_LENGTH);
            }
        } else if (lengthsDiffer || (lengthOverflows && length != UNKNOWN_LENGTH)) {
            throw new ProtocolException("it has two different lengths");
        }
        for (String coding : compressions) {
            fields.add(HttpHeader.CONTENT_ENCODING, coding);
        }
        return fields;
    }

    public long length() {
        return length;
    }

    /** Adds the Content-Length that {@link #finish} has taken out, if any. */
    public void addOverruledTo(ReplyHead.@Nullable Extras extras) {
        if (extras != null && overruledLength != null) {
            extras.add(overruledLength);
        }
    }

    /** Whether the server lets the connection carry another request. A close counts wherever it stands. */
    public boolean isPersistent(boolean byDefault) {
        return !closes && (byDefault || keepsAlive);
    }

    /** How long the server says that it keeps an idle connection. */
    public @Nullable Duration keepAliveTimeout() {
        return keepAliveTimeout;
    }

    /** What is no number is passed over. */
    private void addLengths(HttpField field) {
        for (String item : field.getValue().split(",", -1)) {
            long declared = lengthIn(item.trim());
            if (length == UNKNOWN_LENGTH && declared != UNKNOWN_LENGTH) {
                length = declared;
                fields.add(new HttpField.LongValueHttpField(HttpHeader.CONTENT_LENGTH, field.getName(), length));
            }
            lengthsDiffer |= declared != UNKNOWN_LENGTH && declared != length;
            lengthOverflows |= declared == UNKNOWN_LENGTH && item.trim().matches("\\d+");
        }
    }

    private void addTransferCodings(HttpField field) {
        for (String item : field.getValue().toLowerCase(Locale.ROOT).split(",", -1)) {
            String coding = item.replace("\"", "").trim();
            if (coding.equals("chunked") && !chunked) {
                chunked = true;
                fields.add(new HttpField(HttpHeader.TRANSFER_ENCODING, field.getName(), coding));
            } else if (COMPRESSIONS.contains(coding)) {
                compressions.add(coding);
            }
        }
    }

    private void addConnectionOptions(HttpField field) {
        fields.add(field);
        boolean usual = field.getValue().equals("keep-alive");
        keepsAlive |= usual || field.contains("keep-alive");
        closes |= !usual && field.contains("close");
    }

    private void addKeepAlive(HttpField field) {
        fields.add(field);
        Matcher timeout = TIMEOUT.matcher(field.getValue());
        if (timeout.find()) {
            keepAliveTimeout = Duration.ofSeconds(Integer.parseInt(timeout.group(1)));
        }
    }

    private static long lengthIn(String text) {
        try {
            return Math.max(UNKNOWN_LENGTH, Long.parseLong(text));
        } catch (NumberFormatException _) {
            return UNKNOWN_LENGTH;
        }
    }
}
