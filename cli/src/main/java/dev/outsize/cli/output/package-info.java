/** What the commands print: text and JSON reports, failures and exit codes. */
@NullMarked
package dev.outsize.cli.output;

import org.jspecify.annotations.NullMarked;
