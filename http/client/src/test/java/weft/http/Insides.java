package weft.http;

import weft.http.call.RealCall;
import weft.http.call.RealReply;

/** Lets tests in other packages see into calls and replies. */
public final class Insides {
    private Insides() {}

    public static RealCall of(Call call) {
        return call.real();
    }

    public static RealReply of(Reply reply) {
        return reply.real();
    }

    public static Reply asReply(RealReply real) {
        return new Reply(real);
    }
}
