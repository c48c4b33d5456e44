package weft.http;

/** One concern of the client. Every step but the last hands the call on to the next. */
interface Step {
    /** Returns when the head of the response has arrived. */
    Reply send(Call call) throws FetchException;
}
