/** Whether a successful response is the thing that was asked for. Not part of the API.  */
package weft.http.judge;
