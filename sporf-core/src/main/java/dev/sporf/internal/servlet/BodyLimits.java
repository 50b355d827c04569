package dev.sporf.internal.servlet;

import jakarta.servlet.MultipartConfigElement;

/** How large bodies may be, in bytes: a signed one, a URL-encoded form, and a multipart form. */
public record BodyLimits(long maxBodySize, long maxFormSize, MultipartConfigElement multipart) {}
