//! The integration tests, a file per topic.
