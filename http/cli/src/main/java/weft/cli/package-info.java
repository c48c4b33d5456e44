/** The command: options, messages, progress and exit statuses. It uses only what the libraries export. */
package weft.cli;
