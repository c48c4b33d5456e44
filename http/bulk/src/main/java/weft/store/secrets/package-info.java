/** Finds passwords, keys and tokens in text, so that they are not written. Not part of the API. */
package weft.store.secrets;
