/** What the command tells its user: messages, progress, summaries and exit statuses. */
package weft.cli.report;
