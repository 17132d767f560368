"""Between the LMS and the course: downloads in; grade files, feedback and the report out."""
