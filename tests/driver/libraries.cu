// flags: -I/usr/include/eigen3 -I/usr/include/opencv4 --expt-relaxed-constexpr -lopencv_core -lgtest
// Libraries that users include in CUDA files, as Debian has them.
#include <Eigen/Geometry>
#include <boost/optional.hpp>
#define CATCH_CONFIG_PREFIX_ALL
#if __has_include(<catch2/catch_all.hpp>) // Catch2 3, as in Debian 13
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <gtest/gtest.h>
#include <opencv2/core.hpp>
#include <opencv2/core/cuda_types.hpp>

__global__ void
with_eigen(float *out, Eigen::Vector3f v)
{
	Eigen::Matrix3f m = 2 * Eigen::Matrix3f::Identity();

	out[0] = v.norm();
	out[1] = (m.inverse() * v).cross(Eigen::Vector3f::UnitX()).z();
}

__global__ void
with_glm(float *out, glm::mat4 m)
{
	glm::vec4 v = glm::inverse(m) * glm::vec4(glm::abs(glm::vec3(-4, 6, 3)), 1);

	out[2] = glm::length(glm::make_vec3(glm::value_ptr(v)));
}

__global__ void
with_opencv(cv::cuda::PtrStepSz<float> image)
{
	image(0, 3) = image.cols;
}

TEST(Libraries, InKernels)
{
	float *out;

	ASSERT_EQ(cudaMallocManaged(&out, 4 * sizeof *out), cudaSuccess);
	cv::Mat image(1, 4, CV_32F, out);
	with_eigen<<<1, 1>>>(out, Eigen::Vector3f(3, 4, 0));
	with_glm<<<1, 1>>>(out, glm::translate(glm::mat4(1), glm::vec3(1, 2, 3)));
	with_opencv<<<1, 1>>>({image.rows, image.cols, out, image.step});
	ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);

	boost::optional<float> length = out[0];
	EXPECT_EQ(*length, 5);
	EXPECT_EQ(out[1], -2);
	EXPECT_EQ(out[2], 5);
	EXPECT_EQ(cv::sum(image)[0], 12);
}

int
main(int argc, char **argv)
{
	testing::InitGoogleTest(&argc, argv);
	return RUN_ALL_TESTS();
}
