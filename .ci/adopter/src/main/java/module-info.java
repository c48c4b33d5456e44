module adopter {
    requires weft.http;
}
