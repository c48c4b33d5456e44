/** Names, partial files and locks, by which a file is whole or absent. Not part of the API. */
package weft.store.files;
