/** Messages that name settings as data, for a program whose users know those settings by other names. */
@NullMarked // The shaded descriptor cannot carry it.
package weft.http.advice;

import org.jspecify.annotations.NullMarked;
