//! test_stream
