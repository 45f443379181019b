"""The JavaScript and CSS that every host shares."""
