#ifdef __cplusplus
extern "C"
#endif
    void smooth(const float *from, float *to, int n);
