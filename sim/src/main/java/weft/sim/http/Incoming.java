package weft.sim.http;

import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import org.eclipse.jetty.http.HttpFields;

/** A whole request. Over HTTP/2, its authority is among the fields, as Host. */
public record Incoming(
        String method,
        String target,
        String protocol,
        boolean secure,
        HttpFields fields,
        ByteArrayOutputStream body,
        InetAddress client) {}
