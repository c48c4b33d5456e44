/** Messages that name settings as data, for a program whose users know those settings by other names. */
package weft.http.advice;
