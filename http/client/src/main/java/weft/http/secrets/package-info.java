/** Which headers are secret, and who gets them: one rule for fetchers, lists and crawls. Not part of the API. Immutable values. */
package weft.http.secrets;
