"""The shapes in which instruments export. `platforms` describes each instrument in these terms."""
